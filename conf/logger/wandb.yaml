mode: offline # nothing leaves the machine unless this is online
project: phonoprobe
entity: null
