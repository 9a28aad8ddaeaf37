<beast version="2.7" namespace="beast.base.core:beast.base.inference:beast.base.inference.distribution:beast.base.inference.parameter:beast.base.inference.operator:beast.base.evolution:beast.base.evolution.alignment:beast.base.evolution.tree:beast.base.evolution.tree.coalescent:beast.base.evolution.operator:beast.base.evolution.sitemodel:beast.base.evolution.substitutionmodel:beast.base.evolution.likelihood:beast.base.evolution.speciation:beast.base.evolution.branchratemodel">
<data id="all" dataType="nucleotide">
<sequence taxon="A" value="ATTTTTACTGTACAGGAAACTATAGAATAGTCATGGATGTCGTAGACGAGCCTCCCTCTCTTATTGAAATGTAACGGCATTTACATACCTTCAAACATAATTCAGTATACACTATCGTAT"/>
<sequence taxon="B" value="ATTTTTACTGTACAGGAAACTATAGAATTATTATGGATGTCACGGATGAGCCGCCCTTTCTTATTGAAAAATTACTGTATTTGTATATCTTGAAGCGTAATACGGTCTAGAACATCGTAT"/>
<sequence taxon="C" value="GTTTTTACTGTACAGGAAATCATAGAATAGTTCTGGATGTCACAAACGAGCCTCACTACATAATTAGAGTATCAGCGTACTTATACACCTGCTAGCATAAAACAGCCTATATTATTGCAC"/>
<sequence taxon="D" value="GTTTTTACTGTACAGGAAATCATAGGATAATGCTGGATGTTACAAACGAGTCTCCCCGTGCAGCCGAAGTATATCCATACCTAAGCGCCTGCTGAAGTTGTGCTATCCACACCATTGCAC"/>
<sequence taxon="E" value="GTTTTTACTGTAAAGGAAATTATAGAATAATGATGGATGTTACAAATGAGCTTCCCCCACCAATCAGGTTATATCCATACTTACATGGCTGCTGAAGTGGTGTAATCCACACCATTGCGC"/>
</data>
<data id="one" spec="FilteredAlignment" data="@all" filter="1-40"/>
<data id="two" spec="FilteredAlignment" data="@all" filter="41-."/>
<tree id="tree" spec="Tree"><taxonset spec="TaxonSet" alignment="@all"/></tree>
<plate var="n" range="one,two">
<parameter id="kappa.$(n)" lower="1.5" upper="20" value="2"/>
<parameter id="mu.$(n)" lower="0" value="2"/>
<parameter id="pi.$(n)" lower="0" upper="1" dimension="4" value="0.25"/>
</plate>
<parameter id="rate" lower="0" value="0.001"/>
<parameter id="clock_sigma" lower="0" value="0.3"/>
<parameter id="quantiles" lower="0" upper="1" dimension="8" value="0.5"/>
<parameter id="diversification" lower="0" value="0.02"/>
<parameter id="turnover" lower="0" upper="1" value="0.5"/>
<run spec="MCMC" chainLength="3000000" sampleFromPrior="false">
<init spec="RandomTree" initial="@tree" taxa="@all"><populationModel spec="ConstantPopulation" popSize="50"/></init>
<distribution id="posterior" spec="CompoundDistribution">
<distribution id="prior" spec="CompoundDistribution">
<distribution spec="BirthDeathGernhard08Model" tree="@tree" birthDiffRate="@diversification" relativeDeathRate="@turnover" sampleProbability="0.2"/>
<distribution spec="Prior" x="@diversification"><distr spec="Exponential" mean="0.03"/></distribution>
<distribution spec="Prior" x="@turnover"><distr spec="Beta" alpha="2" beta="3"/></distribution>
<distribution spec="Prior" x="@rate"><distr spec="LogNormalDistributionModel" meanInRealSpace="true" M="0.0015" S="0.5"/></distribution>
<distribution spec="Prior" x="@clock_sigma"><distr spec="Gamma" mode="ShapeRate" alpha="3" beta="10"/></distribution>
<plate var="n" range="one,two">
<distribution spec="Prior" x="@kappa.$(n)"><distr spec="LogNormalDistributionModel" M="1" S="1.25"/></distribution>
<distribution spec="Prior" x="@pi.$(n)"><distr spec="Dirichlet" alpha="4 4 4 4"/></distribution>
</plate>
<distribution id="crown" spec="MRCAPrior" tree="@tree" monophyletic="true">
<taxonset id="AB" spec="TaxonSet"><taxon id="A" spec="Taxon"/><taxon id="B" spec="Taxon"/></taxonset>
<distr spec="Gamma" mode="ShapeMean" alpha="2" beta="12" offset="30"/>
</distribution>
<distribution id="stem" spec="MRCAPrior" tree="@tree" monophyletic="true" useOriginate="true">
<taxonset id="DE" spec="TaxonSet"><taxon id="D" spec="Taxon"/><taxon id="E" spec="Taxon"/></taxonset>
<distr spec="Normal" mean="100" tau="0.004"/>
</distribution>
</distribution>
<distribution id="likelihood" spec="CompoundDistribution">
<plate var="n" range="one,two">
<distribution spec="TreeLikelihood" data="@$(n)" tree="@tree" branchRateModel="@clock">
<siteModel spec="SiteModel" mutationRate="@mu.$(n)"><substModel spec="HKY" kappa="@kappa.$(n)"><frequencies spec="Frequencies" frequencies="@pi.$(n)"/></substModel></siteModel>
</distribution>
</plate>
</distribution>
</distribution>
<plate var="n" range="kappa.one,kappa.two,rate,clock_sigma,diversification,turnover"><operator spec="ScaleOperator" parameter="@$(n)" scaleFactor="0.5" weight="1"/></plate>
<plate var="n" range="one,two"><operator spec="DeltaExchangeOperator" parameter="@pi.$(n)" delta="0.1" weight="1"/></plate>
<operator spec="DeltaExchangeOperator" delta="0.5" weight="1" weightvector="40 80"><parameter idref="mu.one"/><parameter idref="mu.two"/></operator>
<operator spec="UniformOperator" parameter="@quantiles" weight="3"/>
<operator spec="ScaleOperator" tree="@tree" scaleFactor="0.7" weight="1"/>
<operator spec="ScaleOperator" tree="@tree" rootOnly="true" scaleFactor="0.5" weight="1"/>
<operator spec="beast.base.evolution.operator.Uniform" tree="@tree" weight="3"/>
<operator spec="SubtreeSlide" tree="@tree" size="20" weight="2"/>
<operator spec="WilsonBalding" tree="@tree" weight="1"/>
<logger fileName="peer.log" logEvery="200"><log idref="crown"/><log spec="TreeStatLogger" tree="@tree"/><log idref="rate"/><log idref="clock_sigma"/><log idref="diversification"/><log idref="turnover"/><log idref="kappa.one"/></logger>
</run>
<branchRateModel id="clock" spec="UCRelaxedClockModel" tree="@tree" clock.rate="@rate" rateQuantiles="@quantiles">
<distr spec="LogNormalDistributionModel" meanInRealSpace="true" M="1" S="@clock_sigma"/>
</branchRateModel>
</beast>
