actions: [examples/calc-api/actions.py]
launch_arguments:
  libreoffice: ["--accept=pipe,name=surehand;urp;"]
