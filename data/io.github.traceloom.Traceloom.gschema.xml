<?xml version="1.0" encoding="UTF-8"?>
<!-- What users have stored must open in every later release: add keys, and never change one. -->
<schemalist gettext-domain="traceloom">
  <schema id="io.github.traceloom.Traceloom" path="/io/github/traceloom/Traceloom/">
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Whether the style is light, dark or the system’s</summary>
    </key>
    <key name="remember-recent-traces" type="b">
      <default>true</default>
      <summary>Whether opened traces are listed on the welcome page</summary>
    </key>
    <key name="recent-traces" type="a(ss)">
      <default>[]</default>
      <summary>The traces that were opened last, newest first</summary>
      <description>Each has two URIs: the file or folder that names it, and a file that opens it.</description>
    </key>
    <key name="window-width" type="i">
      <range min="1" max="16384"/>
      <default>1440</default>
      <summary>The window’s width when it is not maximized</summary>
    </key>
    <key name="window-height" type="i">
      <range min="1" max="16384"/>
      <default>920</default>
      <summary>The window’s height when it is not maximized</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="call-tree-share" type="d">
      <range min="0" max="1"/>
      <default>0.0</default>
      <summary>The call tree’s share of the height of all views, or 0 for automatic</summary>
    </key>
    <key name="source-folders" type="as">
      <default>[]</default>
      <summary>The URIs of folders in which source files are looked for, newest first</summary>
    </key>
    <key name="heatmap-share" type="d">
      <range min="0" max="1"/>
      <default>0.0</default>
      <summary>The heatmap’s share of the height that it divides with the timeline, or 0 for automatic</summary>
    </key>
  </schema>
</schemalist>
