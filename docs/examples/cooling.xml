<?xml version="1.0" encoding="UTF-8"?>
<!-- A made-up machine hall. Two trains cool it, and either is enough. -->
<opsa-mef>
  <define-fault-tree name="cooling">
    <define-gate name="hall-overheats">
      <or>
        <basic-event name="header-leak"/>
        <gate name="no-demand-signal"/>
        <and>
          <gate name="train-a-lost"/>
          <gate name="train-b-lost"/>
        </and>
      </or>
    </define-gate>
    <define-gate name="no-demand-signal">
      <label>Two of three sensors must call for cooling, or else the timer.</label>
      <and>
        <basic-event name="timer"/>
        <atleast min="2">
          <basic-event name="sensor-1"/>
          <basic-event name="sensor-2"/>
          <basic-event name="sensor-3"/>
        </atleast>
      </and>
    </define-gate>
    <define-gate name="train-a-lost">
      <or>
        <basic-event name="pump-a"/>
        <basic-event name="chiller-a"/>
        <and>
          <basic-event name="grid"/>
          <gate name="diesel-a-lost"/>
        </and>
      </or>
    </define-gate>
    <define-gate name="train-b-lost">
      <or>
        <basic-event name="pump-b"/>
        <basic-event name="chiller-b"/>
        <and>
          <basic-event name="grid"/>
          <gate name="diesel-b-lost"/>
        </and>
      </or>
    </define-gate>
    <define-gate name="diesel-a-lost">
      <or>
        <basic-event name="diesel-a"/>
        <basic-event name="fuel"/>
      </or>
    </define-gate>
    <define-gate name="diesel-b-lost">
      <or>
        <basic-event name="diesel-b"/>
        <basic-event name="fuel"/>
      </or>
    </define-gate>
  </define-fault-tree>
  <model-data>
    <define-basic-event name="header-leak"/>
    <define-basic-event name="pump-a"/>
    <define-basic-event name="pump-b"/>
    <define-basic-event name="chiller-a"/>
    <define-basic-event name="chiller-b"/>
    <define-basic-event name="grid"/>
    <define-basic-event name="diesel-a"/>
    <define-basic-event name="diesel-b"/>
    <define-basic-event name="fuel"/>
    <define-basic-event name="timer"/>
    <define-basic-event name="sensor-1"/>
    <define-basic-event name="sensor-2"/>
    <define-basic-event name="sensor-3"/>
  </model-data>
</opsa-mef>
