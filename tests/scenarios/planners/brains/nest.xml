<root BTCPP_format="4">
  <BehaviorTree ID="Nest">
    <Fallback>
      <Observe if="cut == 1">
        <Sleep name="cut_off" msec="1h"/>
      </Observe>
      <Reserve venue="v1" queue_for="1h" _onHalted="halts += 1">
        <RunBrain brain="in_machine"/>
      </Reserve>
    </Fallback>
  </BehaviorTree>
</root>
