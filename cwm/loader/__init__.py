"""From files, their imports and chat replies to a script whose top level has run. It knows no dialect."""
