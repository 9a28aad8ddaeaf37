<beast version="2.7" namespace="beast.base.core:beast.base.inference:beast.base.inference.distribution:beast.base.inference.parameter:beast.base.inference.operator:beast.base.evolution:beast.base.evolution.alignment:beast.base.evolution.tree:beast.base.evolution.tree.coalescent:beast.base.evolution.operator:beast.base.evolution.sitemodel:beast.base.evolution.substitutionmodel:beast.base.evolution.likelihood:beast.base.evolution.speciation:beast.base.evolution.branchratemodel">
<data id="all" dataType="nucleotide">
<sequence taxon="A" value="ATTTTTACTGTACAGGAAACTATAGAATAGTCATGGATGTCGTAGACGAGCCTCCCTCTCTTATTGAAATGTAACGGCATTTACATACCTTCAAACATAATTCAGTATACACTATCGTAT"/>
<sequence taxon="B" value="ATTTTTACTGTACAGGAAACTATAGAATTATTATGGATGTCACGGATGAGCCGCCCTTTCTTATTGAAAAATTACTGTATTTGTATATCTTGAAGCGTAATACGGTCTAGAACATCGTAT"/>
<sequence taxon="C" value="GTTTTTACTGTACAGGAAATCATAGAATAGTTCTGGATGTCACAAACGAGCCTCACTACATAATTAGAGTATCAGCGTACTTATACACCTGCTAGCATAAAACAGCCTATATTATTGCAC"/>
<sequence taxon="D" value="GTTTTTACTGTACAGGAAATCATAGGATAATGCTGGATGTTACAAACGAGTCTCCCCGTGCAGCCGAAGTATATCCATACCTAAGCGCCTGCTGAAGTTGTGCTATCCACACCATTGCAC"/>
<sequence taxon="E" value="GTTTTTACTGTAAAGGAAATTATAGAATAATGATGGATGTTACAAATGAGCTTCCCCCACCAATCAGGTTATATCCATACTTACATGGCTGCTGAAGTGGTGTAATCCACACCATTGCGC"/>
</data>
<tree id="tree" spec="TreeParser" IsLabelledNewick="true" taxa="@all" newick="(((A:40,C:40):30,B:70):30,(D:45,E:45):55)"><taxonset spec="TaxonSet" alignment="@all"/></tree>
<parameter id="kappa_ag" lower="0" value="2"/>
<parameter id="invariant" lower="0" upper="0.6" value="0.2"/>
<parameter id="mu" lower="0" value="1"/>
<run spec="MCMC" chainLength="2000000" sampleFromPrior="false">
<distribution id="posterior" spec="CompoundDistribution">
<distribution id="prior" spec="CompoundDistribution">
<distribution spec="BirthDeathGernhard08Model" tree="@tree" birthDiffRate="0.02" relativeDeathRate="0.4" sampleProbability="0.1" conditionalOnRoot="true"/>
<distribution spec="Prior" x="@kappa_ag"><distr spec="Gamma" alpha="4" beta="1.5"/></distribution>
<distribution spec="Prior"><x idref="mu"/><distr spec="Gamma" mode="OneParameter" alpha="5"/></distribution>
<distribution spec="MRCAPrior" tree="@tree">
<taxonset id="Every" spec="TaxonSet"><taxon id="A" spec="Taxon"/><taxon id="D" spec="Taxon"/><taxon id="B" spec="Taxon"/><taxon id="C" spec="Taxon"/><taxon id="E" spec="Taxon"/></taxonset>
<distr spec="LogNormalDistributionModel" M="3" S="0.5" offset="80"/>
</distribution>
<distribution id="crown" spec="MRCAPrior" tree="@tree">
<taxonset id="AB" spec="TaxonSet"><taxon idref="A"/><taxon idref="B"/></taxonset>
<distr spec="Exponential" mean="30" offset="50"/>
</distribution>
</distribution>
<distribution id="likelihood" spec="TreeLikelihood" data="@all" tree="@tree">
<siteModel spec="SiteModel" mutationRate="@mu" proportionInvariant="@invariant"><substModel spec="TN93" kappa1="@kappa_ag" kappa2="3"><frequencies spec="Frequencies" data="@all"/></substModel></siteModel>
<branchRateModel spec="StrictClockModel" clock.rate="0.003"/>
</distribution>
</distribution>
<plate var="n" range="kappa_ag,mu,invariant"><operator spec="ScaleOperator" parameter="@$(n)" scaleFactor="0.5" weight="1"/></plate>
<operator spec="ScaleOperator" tree="@tree" scaleFactor="0.7" weight="1"/>
<operator spec="ScaleOperator" tree="@tree" rootOnly="true" scaleFactor="0.5" weight="1"/>
<operator spec="beast.base.evolution.operator.Uniform" tree="@tree" weight="3"/>
<logger fileName="peer.log" logEvery="200"><log idref="crown"/><log spec="TreeStatLogger" tree="@tree"/><log idref="mu"/><log idref="kappa_ag"/><log idref="invariant"/></logger>
</run>
</beast>
