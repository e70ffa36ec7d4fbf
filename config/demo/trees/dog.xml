<root BTCPP_format="4">
  <BehaviorTree ID="Dog">
    <ReactiveFallback>
      <!-- It leaves the watchman for any player, for as long as they stay near and in sight. -->
      <ReactiveSequence>
        <HasLineOfSight target="player" range="8"/>
        <Follow name="tag along" target="player" keep_following="true" gait="run" arrive="2"/>
      </ReactiveSequence>
      <Follow name="heel" target="watchman" range="150" keep_following="true" gait="run"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
