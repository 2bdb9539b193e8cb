<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>memory.css</file>
    <file>tl-band-editor.ui</file>
    <file>tl-band-row.ui</file>
    <file>tl-block-table.ui</file>
    <file>tl-chart-panel.ui</file>
    <file>tl-condition-editor.ui</file>
    <file>tl-filter-clause.ui</file>
    <file>tl-filter-sentence.ui</file>
    <file>tl-memory-pane.ui</file>
    <file>tl-stack-row.ui</file>
  </gresource>
</gresources>
