<root BTCPP_format="4">
  <BehaviorTree ID="Mayfly">
    <Sequence>
      <Sleep name="live" msec="2000"/>
      <Despawn/>
    </Sequence>
  </BehaviorTree>
</root>
