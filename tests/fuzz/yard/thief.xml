<root BTCPP_format="4">
  <BehaviorTree ID="thief">
    <Parallel success_count="1">
      <Scan/>
      <Sequence>
        <GoToSpot query="lair" gait="run"/>
        <ForceSuccess><Attack target="guard"/></ForceSuccess>
        <GoTo goal="27;0;3" avoid="risk"/>
      </Sequence>
    </Parallel>
  </BehaviorTree>
</root>
