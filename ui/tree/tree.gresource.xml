<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>tl-column-chooser.ui</file>
    <file>tl-tree-pane.ui</file>
    <file>tree.css</file>
  </gresource>
</gresources>
