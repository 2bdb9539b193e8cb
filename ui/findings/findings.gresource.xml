<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>tl-finding-row.ui</file>
    <file>tl-findings-pane.ui</file>
  </gresource>
</gresources>
