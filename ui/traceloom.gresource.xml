<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>style.css</file>
    <file alias="gtk/help-overlay.ui">help-overlay.ui</file>
    <file>tl-chip.ui</file>
    <file>tl-details-pane.ui</file>
    <file>tl-drop-area.ui</file>
    <file>tl-info-row.ui</file>
    <file>tl-info-window.ui</file>
    <file>tl-load-options.ui</file>
    <file>tl-page.ui</file>
    <file>tl-plot.ui</file>
    <file>tl-preferences.ui</file>
    <file>tl-selection-bar.ui</file>
    <file>tl-trace-view.ui</file>
    <file>tl-warning-row.ui</file>
    <file>tl-welcome.ui</file>
    <file>tl-window.ui</file>
    <file alias="icons/scalable/apps/io.github.traceloom.Traceloom.svg">io.github.traceloom.Traceloom.svg</file>
    <file alias="icons/scalable/apps/io.github.traceloom.Traceloom-symbolic.svg">io.github.traceloom.Traceloom-symbolic.svg</file>
  </gresource>
</gresources>
