<root BTCPP_format="4">
  <BehaviorTree ID="TakeCover">
    <ReactiveFallback>
      <ReactiveSequence>
        <ScriptCondition code="danger"/>
        <Sequence>
          <GoTo name="take cover" goal="cover" gait="run"/>
          <Sleep name="hide" msec="60000"/>
        </Sequence>
      </ReactiveSequence>
      <Patrol name="patrol" route="wall"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
