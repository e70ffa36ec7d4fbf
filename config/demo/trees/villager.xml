<root BTCPP_format="4">
  <BehaviorTree ID="Villager">
    <Sequence>
      <Repeat num_cycles="3">
        <Sequence>
          <!-- A stroll fails at once if it would end behind a locked door. -->
          <RetryUntilSuccessful num_attempts="10">
            <Wander name="stroll" min_distance="5" max_distance="40"/>
          </RetryUntilSuccessful>
          <Wait name="linger" min="1s" max="4s"/>
        </Sequence>
      </Repeat>
      <GoTo name="fetch water" goal="40;0;37" arrive="4"/>
      <Wait name="gossip" min="3s" max="8s"/>
    </Sequence>
  </BehaviorTree>
</root>
