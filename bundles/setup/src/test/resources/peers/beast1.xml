<beast version="1.10.4">
<taxa id="taxa"><taxon id="A"/><taxon id="B"/><taxon id="C"/><taxon id="D"/><taxon id="E"/></taxa>
<taxa id="AB"><taxon idref="A"/><taxon idref="B"/></taxa>
<alignment id="all" dataType="nucleotide">
<sequence><taxon idref="A"/>ATTTTTACTGTACAGGAAACTATAGAATAGTCATGGATGTCGTAGACGAGCCTCCCTCTCTTATTGAAATGTAACGGCATTTACATACCTTCAAACATAATTCAGTATACACTATCGTAT</sequence>
<sequence><taxon idref="B"/>ATTTTTACTGTACAGGAAACTATAGAATTATTATGGATGTCACGGATGAGCCGCCCTTTCTTATTGAAAAATTACTGTATTTGTATATCTTGAAGCGTAATACGGTCTAGAACATCGTAT</sequence>
<sequence><taxon idref="C"/>GTTTTTACTGTACAGGAAATCATAGAATAGTTCTGGATGTCACAAACGAGCCTCACTACATAATTAGAGTATCAGCGTACTTATACACCTGCTAGCATAAAACAGCCTATATTATTGCAC</sequence>
<sequence><taxon idref="D"/>GTTTTTACTGTACAGGAAATCATAGGATAATGCTGGATGTTACAAACGAGTCTCCCCGTGCAGCCGAAGTATATCCATACCTAAGCGCCTGCTGAAGTTGTGCTATCCACACCATTGCAC</sequence>
<sequence><taxon idref="E"/>GTTTTTACTGTAAAGGAAATTATAGAATAATGATGGATGTTACAAATGAGCTTCCCCCACCAATCAGGTTATATCCATACTTACATGGCTGCTGAAGTGGTGTAATCCACACCATTGCGC</sequence>
</alignment>
<patterns id="one" from="1" to="40"><alignment idref="all"/></patterns>
<patterns id="two" from="41" every="1"><alignment idref="all"/></patterns>
<newick id="start">(((A:40,B:40):30,C:70):30,(D:45,E:45):55);</newick>
<treeModel id="tree"><newick idref="start"/><rootHeight><parameter id="rootHeight"/></rootHeight><nodeHeights internalNodes="true"><parameter id="heights"/></nodeHeights></treeModel>
<tmrcaStatistic id="crown" includeStem="false"><mrca><taxa idref="AB"/></mrca><treeModel idref="tree"/></tmrcaStatistic>
<monophylyStatistic id="pair" inverse="false"><mrca><taxa idref="AB"/></mrca><treeModel idref="tree"/></monophylyStatistic>
<birthDeathModel id="process" units="years">
<birthMinusDeathRate><parameter id="diversification" value="0.02" lower="0"/></birthMinusDeathRate>
<relativeDeathRate><parameter id="turnover" value="0.4"/></relativeDeathRate>
</birthDeathModel>
<speciationLikelihood id="speciation"><model><birthDeathModel idref="process"/></model><speciesTree><treeModel idref="tree"/></speciesTree></speciationLikelihood>
<continuousBranchRates id="clock"><treeModel idref="tree"/>
<distribution><logNormalDistributionModel meanInRealSpace="true"><mean><parameter id="mean" value="0.003"/></mean><stdev><parameter value="0.0015"/></stdev></logNormalDistributionModel></distribution>
<rateCategoryQuantiles><parameter id="quantiles"/></rateCategoryQuantiles>
</continuousBranchRates>
<gtrModel id="gtr.one">
<frequencies><frequencyModel dataType="nucleotide"><patterns idref="one"/><frequencies><parameter dimension="4"/></frequencies></frequencyModel></frequencies>
<rates><parameter id="rates.one" dimension="6" value="1" lower="0"/></rates>
</gtrModel>
<siteModel id="site.one">
<substitutionModel><gtrModel idref="gtr.one"/></substitutionModel>
<relativeRate weight="3"><parameter id="nu.one" value="0.5" lower="0" upper="1"/></relativeRate>
</siteModel>
<gtrModel id="gtr.two">
<frequencies><frequencyModel dataType="nucleotide"><patterns idref="two"/><frequencies><parameter dimension="4"/></frequencies></frequencyModel></frequencies>
<rates><parameter id="rates.two" dimension="6" value="1" lower="0"/></rates>
</gtrModel>
<siteModel id="site.two">
<substitutionModel><gtrModel idref="gtr.two"/></substitutionModel>
<relativeRate weight="1.5"><parameter id="nu.two" value="0.5" lower="0" upper="1"/></relativeRate>
</siteModel>
<compoundParameter id="nus"><parameter idref="nu.one"/><parameter idref="nu.two"/></compoundParameter>
<treeDataLikelihood id="sequences">
<partition><patterns idref="one"/><siteModel idref="site.one"/></partition>
<partition><patterns idref="two"/><siteModel idref="site.two"/></partition>
<treeModel idref="tree"/><continuousBranchRates idref="clock"/>
</treeDataLikelihood>
<operators id="operators">
<deltaExchange delta="0.3" weight="1"><parameter idref="rates.one"/></deltaExchange>
<deltaExchange delta="0.3" weight="1"><parameter idref="rates.two"/></deltaExchange>
<deltaExchange delta="0.1" weight="1"><parameter idref="nus"/></deltaExchange>
<scaleOperator scaleFactor="0.5" weight="1"><parameter idref="diversification"/></scaleOperator>
<uniformOperator weight="3"><parameter idref="quantiles"/></uniformOperator>
<scaleOperator scaleFactor="0.75" weight="2"><parameter idref="rootHeight"/></scaleOperator>
<uniformOperator weight="4"><parameter idref="heights"/></uniformOperator>
<subtreeSlide size="20" gaussian="true" weight="2"><treeModel idref="tree"/></subtreeSlide>
<wilsonBalding weight="1"><treeModel idref="tree"/></wilsonBalding>
</operators>
<mcmc id="mcmc" chainLength="2000000">
<joint id="joint">
<prior id="prior">
<booleanLikelihood><monophylyStatistic idref="pair"/></booleanLikelihood>
<logNormalPrior mean="12" stdev="6" offset="30"><statistic idref="crown"/></logNormalPrior>
<gammaPrior shape="25" scale="4" offset="5"><parameter idref="rootHeight"/></gammaPrior>
<logNormalPrior mean="0.03" stdev="0.1" meanInRealSpace="true"><parameter idref="diversification"/></logNormalPrior>
<dirichletPrior alpha="2" sumsTo="6"><parameter idref="rates.one"/></dirichletPrior>
<dirichletPrior alpha="2" sumsTo="6"><parameter idref="rates.two"/></dirichletPrior>
<dirichletPrior alpha="3" sumsTo="1"><parameter idref="nus"/></dirichletPrior>
<speciationLikelihood idref="speciation"/>
</prior>
<likelihood id="likelihood"><treeDataLikelihood idref="sequences"/></likelihood>
</joint>
<operators idref="operators"/>
<log logEvery="200" fileName="peer.log"><tmrcaStatistic idref="crown"/><parameter idref="rootHeight"/><parameter idref="diversification"/><parameter idref="nu.one"/></log>
</mcmc>
</beast>
