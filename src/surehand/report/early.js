// Before the page is read, so that a browser never lays out all of its steps at once.
document.documentElement.classList.add("live");
