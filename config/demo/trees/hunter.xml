<root BTCPP_format="4" main_tree_to_execute="Hunter">
  <!-- In order of priority. A branch takes over from those below it as soon as it can start. -->
  <BehaviorTree ID="Hunter">
    <ReactiveFallback>
      <Precondition if="health < 25"><SubTree ID="Flee"/></Precondition>
      <Precondition if="leashed"><SubTree ID="GoHome"/></Precondition>
      <Precondition if="sees_target && distance(target) < weapon_range - 0.5"><SubTree ID="Attack"/></Precondition>
      <Precondition if="enraged"><SubTree ID="Charge"/></Precondition>
      <Precondition if="target && time >= rested_at"><SubTree ID="Chase"/></Precondition>
      <Precondition if="stimulus && !target"><SubTree ID="Investigate"/></Precondition>
      <Patrol name="patrol" route="{beat}"/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Flee">
    <Sequence name="flee">
      <Say line="Enough! Let me be!"/>
      <Repeat num_cycles="-1" _while="health < 50">
        <Sequence>
          <ForceSuccess><FleeFrom target="{target}"/></ForceSuccess>
          <ForceSuccess><Play cue="cower"/></ForceSuccess>
        </Sequence>
      </Repeat>
    </Sequence>
  </BehaviorTree>

  <!-- The leash, in his archetype's `awareness`, has broken and made him forget everything. -->
  <BehaviorTree ID="GoHome">
    <Sequence name="go home">
      <Say line="And stay out of our woods!"/>
      <GoTo goal="{home}" gait="run" arrive="2"/>
    </Sequence>
  </BehaviorTree>

  <!-- archer.xml replaces this one. -->
  <BehaviorTree ID="Attack">
    <Attack name="attack" target="{target}"/>
  </BehaviorTree>

  <!-- Damage fills his anger meter. Until it has drained he needs no sight of them, and does not tire. -->
  <BehaviorTree ID="Charge">
    <Sequence name="charge" _while="enraged">
      <Say line="You'll pay for that!" _skipIf="silent_for < 5s"/>
      <Fallback>
        <Follow target="{target}" gait="run" keep_following="true"/>
        <Play cue="shake_fist" duration="2s"/>
      </Fallback>
    </Sequence>
  </BehaviorTree>

  <!-- Unless an attack takes over, it ends with his giving up: out of time, or with nobody where he last saw them. -->
  <BehaviorTree ID="Chase">
    <Sequence>
      <Say line="Fresh game!|There's one!" _skipIf="silent_for < 5s"/>
      <ForceSuccess>
        <Timeout msec="6s"><Follow name="chase" target="{target}" gait="run" arrive="1"/></Timeout>
      </ForceSuccess>
      <Sequence name="give up">
        <Script code="@rested_at = time + 8s"/>
        <Say line="Not worth the sweat."/>
        <Forget/>
        <Play cue="pant" duration="2s"/>
      </Sequence>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Investigate">
    <Sequence name="investigate">
      <Say line="Something's in the bushes."/>
      <ForceSuccess><Follow target="{stimulus}"/></ForceSuccess>
      <Scan arc="240" duration="4s"/>
      <Forget what="stimulus"/>
    </Sequence>
  </BehaviorTree>
</root>
