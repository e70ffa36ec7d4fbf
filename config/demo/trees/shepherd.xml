<root BTCPP_format="4">
  <BehaviorTree ID="Shepherd">
    <Sequence>
      <Wander name="lead" around="green" min_distance="3" max_distance="6" arrive="1"/>
      <Wait name="graze" min="4s" max="10s"/>
    </Sequence>
  </BehaviorTree>
</root>
