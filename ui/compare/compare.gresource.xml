<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>tl-change-table.ui</file>
    <file>tl-compare-window.ui</file>
    <file>tl-run-view.ui</file>
  </gresource>
</gresources>
