<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>tl-depth-control.ui</file>
    <file>tl-find-bar.ui</file>
    <file>tl-legend-pane.ui</file>
    <file>tl-legend-row.ui</file>
    <file>tl-messages-pane.ui</file>
    <file>tl-row-menu.ui</file>
    <file>tl-statistics-pane.ui</file>
    <file>tl-time-bar.ui</file>
  </gresource>
</gresources>
