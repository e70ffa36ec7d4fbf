<root BTCPP_format="4">
  <BehaviorTree ID="Crier">
    <ReactiveFallback>
      <ReactiveSequence>
        <ScriptCondition code="busy"/>
        <Sleep name="work" msec="600000"/>
      </ReactiveSequence>
      <Cooldown duration="5s">
        <Sleep name="shout" msec="1000"/>
      </Cooldown>
      <Sleep name="stand" msec="600000"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
