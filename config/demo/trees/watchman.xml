<root BTCPP_format="4">
  <BehaviorTree ID="Watchman">
    <ReactiveFallback>
      <!-- A player who comes close is watched for as long as they stay. -->
      <ReactiveSequence name="watch">
        <HasLineOfSight target="player" range="3"/>
        <KeepRunningUntilFailure>
          <Face target="player"/>
        </KeepRunningUntilFailure>
      </ReactiveSequence>
      <Patrol name="patrol" route="beat"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
