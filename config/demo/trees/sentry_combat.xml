<root BTCPP_format="4">
  <BehaviorTree ID="SentryCombat">
    <Sequence>
      <Say line="Intruder!|To arms!"/>
      <Call range="15"/>
      <ForceSuccess><Play cue="draw_sword" duration="800ms"/></ForceSuccess>
      <KeepRunningUntilFailure>
        <Fallback>
          <Observe if="sees_target" abort="lower">
            <Fallback>
              <Sequence>
                <Follow target="{target}" gait="run"/>
                <Attack target="{target}" _failureIf="!sees_target"/>
                <!-- The opening in which a player strikes back, or runs. -->
                <LookAt target="{target}" duration="3s"/>
              </Sequence>
              <!-- They are out of his reach, for now. -->
              <LookAt target="{target}" duration="500ms"/>
            </Fallback>
          </Observe>
          <!-- He has lost them, and hunts round the place for as long as it takes. A blow starts him afresh. -->
          <Parallel success_count="1">
            <WaitForEvent event="damaged"/>
            <Sequence>
              <ForceSuccess><Face target="{target}"/></ForceSuccess>
              <ForceSuccess><Follow target="{target}" gait="run"/></ForceSuccess>
              <Scan arc="240" duration="4s"/>
              <ForceSuccess><Wander around="{last_known}" max_distance="6"/></ForceSuccess>
            </Sequence>
          </Parallel>
        </Fallback>
      </KeepRunningUntilFailure>
    </Sequence>
  </BehaviorTree>
</root>
