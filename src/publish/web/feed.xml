<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title type="text">{{title}}</title>
  <id>{{id}}</id>
  <updated>{{updated}}T00:00:00Z</updated>
  <author><name>{{title}}</name></author>
  <link rel="self" href="{{base}}feed.xml"/>
  <link rel="alternate" type="text/html" href="{{base}}index.html"/>
  <generator>Kiln</generator>
  {{#episodes}}
  <entry>
    <title type="text">{{name}}</title>
    <id>{{id}}</id>
    <updated>{{updated}}T00:00:00Z</updated>
    <link rel="alternate" type="text/html" href="{{base}}{{page}}"/>
    {{#thumbnail}}
    <link rel="enclosure" type="image/jpeg" href="{{base}}{{thumbnail}}"/>
    {{/thumbnail}}
    {{#about}}
    <summary type="text">{{about}}</summary>
    {{/about}}
    {{#tags}}
    <category term="{{.}}"/>
    {{/tags}}
  </entry>
  {{/episodes}}
</feed>
