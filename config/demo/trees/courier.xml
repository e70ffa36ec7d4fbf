<root BTCPP_format="4">
  <BehaviorTree ID="Courier">
    <Sequence>
      <!-- A delivery that fails, or takes too long, must not keep the courier from going back. -->
      <ForceSuccess>
        <Timeout msec="30000">
          <RetryUntilSuccessful num_attempts="10">
            <Wander name="deliver" min_distance="30" max_distance="80" gait="run"/>
          </RetryUntilSuccessful>
        </Timeout>
      </ForceSuccess>
      <GoTo name="return" goal="post_office" arrive="2"/>
      <Sleep name="rest" msec="3000"/>
    </Sequence>
  </BehaviorTree>
</root>
