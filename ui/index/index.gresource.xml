<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>tl-cache-group.ui</file>
    <file>tl-loading-view.ui</file>
  </gresource>
</gresources>
