// Posts some fields, and then says so in the page's status line.
async function post(fields, message) {
  await fetch("/", {method: "POST", body: new URLSearchParams(fields)});
  document.querySelector("[role=status]").textContent = message;
}

function postsAs(form, message) {
  form.onsubmit = (event) => {
    event.preventDefault();
    post(new FormData(form), message);
  };
}

function showOnly(id) {
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== id;
}
