<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="tiles" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="tiles.png" width="64" height="32"/>
 <tile id="0" type="rock">
  <properties>
   <property name="collides" type="bool" value="true"/>
   <property name="hardness" type="int" value="3"/>
  </properties>
 </tile>
 <tile id="1">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="16">
    <polygon points="0,0 16,-8 16,0"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="2" width="6" height="6">
    <properties>
     <property name="restitution" type="float" value="0.5"/>
    </properties>
    <ellipse/>
   </object>
   <object id="2" x="10" y="6" width="4" height="8" rotation="30"/>
  </objectgroup>
 </tile>
 <tile id="3" type="water">
  <properties>
   <property name="fluid.density" type="float" value="1.5"/>
  </properties>
 </tile>
</tileset>
