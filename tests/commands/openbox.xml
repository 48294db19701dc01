<?xml version="1.0"?>
<!-- With no mouse bindings, Openbox does not hold clicks back, so a later key cannot overtake one. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
  <mouse><context name="Titlebar"><mousebind button="Left" action="Drag"><action name="Move"/></mousebind></context></mouse>
</openbox_config>
