<root BTCPP_format="4">
  <BehaviorTree ID="Turret">
    <ReactiveFallback>
      <ReactiveSequence name="track">
        <IsNear target="player" range="10"/>
        <KeepRunningUntilFailure>
          <Face target="player"/>
        </KeepRunningUntilFailure>
      </ReactiveSequence>
      <Sleep name="rest" msec="1000"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
