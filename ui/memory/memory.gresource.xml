<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>memory.css</file>
    <file>tl-memory-pane.ui</file>
  </gresource>
</gresources>
