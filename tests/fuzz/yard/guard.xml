<root BTCPP_format="4">
  <BehaviorTree ID="guard">
    <Fallback>
      <Observe if="sees_target">
        <WithTokenElse token="blow">
          <Sequence><Call/><Follow target="{target}" gait="run"/><Attack target="{target}"/></Sequence>
          <Search around="{leader}" spacing="3"><Wait max="300ms"/></Search>
        </WithTokenElse>
      </Observe>
      <InFormation><Sequence><Count/><Wander/></Sequence></InFormation>
    </Fallback>
  </BehaviorTree>
</root>
