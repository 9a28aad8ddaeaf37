<beast version="2.7">
<data id="bones" dataType="standard">
  <sequence taxon="A" value="0{01}01012"/>
  <sequence taxon="B" value="0110012"/>
  <sequence taxon="C" value="1011012"/>
  <sequence taxon="X" value="11?2012"/>
  <sequence taxon="Y" value="-001012"/>
</data>
<run spec="MCMC" chainLength="1000">
  <state>
    <tree id="tree" name="stateNode">
      <trait spec="TraitSet" traitname="date-backward" value="A=0,B=0,C=0,X=9.5,Y=15.5"/>
    </tree>
    <parameter id="net" name="stateNode" value="0.1"/>
    <parameter id="origin" name="stateNode" value="30.0"/>
    <parameter id="rate" name="stateNode" value="0.01"/>
    <stateNode id="categories" spec="IntegerParameter" dimension="8" value="1"/>
  </state>
  <distribution spec="CompoundDistribution">
    <distribution spec="SABirthDeathModel" tree="@tree" origin="@origin" diversificationRate="@net" turnover="0.5" samplingProportion="0.3" rho="0.5" removalProbability="0" conditionOnSampling="true"/>
    <distribution spec="Prior" x="@net"><distr spec="Exponential" mean="0.2"/></distribution>
    <distribution spec="Prior" x="@rate"><distr spec="Exponential" mean="0.02"/></distribution>
    <distribution spec="Prior" x="@origin"><distr spec="Uniform" lower="20.5" upper="60.5"/></distribution>
    <distribution spec="MRCAPrior" tree="@tree" tipsonly="true">
      <taxonset id="uncertain" spec="TaxonSet"><taxon id="X" spec="Taxon"/></taxonset>
      <distr spec="Uniform" lower="8.5" upper="11.5"/>
    </distribution>
    <distribution spec="TreeLikelihood" tree="@tree">
      <data id="two" spec="FilteredAlignment" data="@bones" filter="1-2,5-6" ascertained="true" excludefrom="2" excludeto="4">
        <userDataType id="binary" spec="StandardData" ambiguities="01" nrOfStates="2"/>
      </data>
      <siteModel spec="SiteModel"><substModel spec="LewisMK" datatype="@binary"/></siteModel>
      <branchRateModel id="clock" spec="UCRelaxedClockModel" clock.rate="@rate" rateCategories="@categories" tree="@tree">
        <distr spec="Exponential" mean="1"/>
      </branchRateModel>
    </distribution>
    <distribution spec="TreeLikelihood" tree="@tree" branchRateModel="@clock">
      <data id="three" spec="FilteredAlignment" data="@bones" filter="3-7" ascertained="true" excludefrom="2" excludeto="5">
        <userDataType id="ternary" spec="StandardData" ambiguities="01" nrOfStates="3"/>
      </data>
      <siteModel spec="SiteModel"><substModel spec="Ordinal" datatype="@ternary"/></siteModel>
    </distribution>
  </distribution>
  <operator spec="SAWilsonBalding" tree="@tree" weight="5"/>
  <operator spec="SAUniform" tree="@tree" weight="5"/>
  <operator spec="SampledNodeDateRandomWalker" tree="@tree" taxonset="@uncertain" windowSize="1" weight="1"/>
  <operator spec="ScaleOperator" parameter="@net" weight="1"/>
  <operator spec="ScaleOperator" parameter="@origin" weight="1"/>
  <operator spec="ScaleOperator" parameter="@rate" weight="1"/>
  <operator spec="UniformOperator" parameter="@categories" weight="1"/>
</run>
</beast>
