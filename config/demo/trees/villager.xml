<root BTCPP_format="4">
  <BehaviorTree ID="Villager">
    <Sequence>
      <Repeat num_cycles="3">
        <Sequence>
          <Wander name="stroll" min_distance="5" max_distance="40"/>
          <Wait name="linger" min="1s" max="4s"/>
        </Sequence>
      </Repeat>
      <GoTo name="fetch water" goal="40;0;37" arrive="4"/>
      <Wait name="gossip" min="3s" max="8s"/>
    </Sequence>
  </BehaviorTree>
</root>
