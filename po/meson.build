i18n.gettext('traceloom', preset: 'glib')
