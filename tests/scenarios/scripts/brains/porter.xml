<root BTCPP_format="4">
  <BehaviorTree ID="Porter">
    <Sequence>
      <WaitForEvent name="listen" event="bell"/>
      <Sleep name="answer" msec="1000"/>
    </Sequence>
  </BehaviorTree>
</root>
