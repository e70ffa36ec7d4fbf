<root BTCPP_format="4">
  <BehaviorTree ID="Wanderer">
    <Sequence>
      <Wander name="walk" min_distance="20" max_distance="150" arrive="1"/>
      <Wait name="pause" max="1.9s"/>
    </Sequence>
  </BehaviorTree>
</root>
