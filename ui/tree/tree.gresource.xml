<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>tl-column-chooser.ui</file>
    <file>tl-formula-editor.ui</file>
    <file>tl-source-pane.ui</file>
    <file>tl-spread-pane.ui</file>
    <file>tl-tree-pane.ui</file>
    <file>tree.css</file>
  </gresource>
  <gresource prefix="/io/github/traceloom/Traceloom/icons/scalable/actions">
    <file>tl-distribution-symbolic.svg</file>
    <file>tl-hot-path-symbolic.svg</file>
    <file>tl-source-symbolic.svg</file>
  </gresource>
</gresources>
