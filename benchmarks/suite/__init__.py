"""The desktop suite: tasks in real applications, judged by the files and the server that they leave behind."""

from benchmarks.suite import across, browser, editors, folders, office

TASKS = {task.name: task for module in (editors, folders, office, browser, across) for task in module.TASKS}
