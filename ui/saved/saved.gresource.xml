<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/traceloom/Traceloom">
    <file>tl-bookmark-row.ui</file>
    <file>tl-bookmarks.ui</file>
  </gresource>
</gresources>
