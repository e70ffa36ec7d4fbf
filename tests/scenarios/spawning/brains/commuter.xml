<root BTCPP_format="4">
  <BehaviorTree ID="Commuter">
    <Sequence>
      <Fallback>
        <GoTo name="commute" goal="office" arrive="3"/>
        <Sequence>
          <MoveEnded reason="unreachable"/>
          <Sleep name="stranded" msec="60000"/>
        </Sequence>
      </Fallback>
      <Sleep name="work" msec="60000"/>
    </Sequence>
  </BehaviorTree>
</root>
