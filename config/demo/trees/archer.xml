<!-- The hunter with a bow. A later tree replaces an earlier one of the same ID, so only his attack differs. -->
<root BTCPP_format="4" main_tree_to_execute="Hunter">
  <include path="hunter.xml"/>
  <BehaviorTree ID="Attack">
    <Sequence name="attack">
      <Aim target="{target}"/>
      <Attack target="{target}"/>
      <Reload/>
    </Sequence>
  </BehaviorTree>
</root>
