<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-kiln-scene">
    <comment>Kiln scene</comment>
    <sub-class-of type="application/json"/>
    <icon name="kiln"/>
    <glob pattern="*.kiln"/>
  </mime-type>
  <mime-type type="text/x-metal">
    <comment>Metal shader</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.metal"/>
  </mime-type>
  <mime-type type="text/x-glsl">
    <comment>GLSL shader</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.glsl"/>
    <glob pattern="*.frag"/>
  </mime-type>
</mime-info>
