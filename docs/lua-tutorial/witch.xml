<root BTCPP_format="4">
  <BehaviorTree ID="witch">
    <ReactiveFallback>
      <Sequence name="cast">
        <ScriptCondition code="sees_target"/>
        <CastFireball at="{target}" wind_up="1.5s"/>
      </Sequence>
      <Sleep name="brood" msec="1min"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
