"""One everyday job in each app, aimed by the words that `look` and earlier results show."""

import re

from tests.bench.app_servers import FUNCTION, PASSWORD, USER


def gitea(do, url):
    do("open", f"{url}user/sign_up", "--look")
    do("fill", '"Username"', USER)
    do("fill", '"Email Address"', f"{USER}@example.test")
    do("fill", '"Password *"', PASSWORD)
    do("fill", '"Confirm Password"', PASSWORD)
    do("click", '"Register Account"')
    do("click", 'link "New Repository"', "--look")
    do("fill", '"Repository Name"', "ledger")
    do("check", '"Initialize Repository"')
    do("click", '"Create Repository"', "--look")
    do("open", f"{url}{USER}/ledger/_new/main/", "--look")
    do("fill", '"Name your file"', "total.py")
    do("fill", '"Editor content"', FUNCTION)
    do("click", 'button "Commit Changes"', "--look")
    do("click", 'link "Edit File"', "--look")
    do("fill", '"Editor content"', FUNCTION.replace("> 0", "!= 0"))
    do("check", '"Create a new branch"')
    do("fill", '"Name the new branch"', "refunds")
    do("click", '"Propose file change"', "--look")
    do("click", 'button "New Pull Request"')
    do("fill", 'textbox "Title"', "Count refunds")
    do("click", '"Create Pull Request"', "--look")


def jupyter(do, url):
    do("open", f"{url}lab?token={PASSWORD}", "--look")
    do("click", 'button "Python 3" in "Notebook"', "--look")
    do("fill", 'textbox in "Code Cell Content"', f"{FUNCTION}\n\ntotal([40, 2, -5])")
    do("press", "Control+Enter")
    do("wait", "--text", "42")
    do("click", '"Save and create checkpoint"')
    do("fill", '"File name"', "ledger.ipynb")
    do("click", '"Rename and Save"')
    do("wait", "--quiet")


def wagtail(do, url):
    do("open", f"{url}pages/3/add_subpage/", "--look")
    do("fill", '"Username"', USER)
    do("fill", 'textbox "Password"', PASSWORD)
    do("click", 'button "Sign in"', "--look")
    do("click", 'link "Notice page"', "--look")
    do("fill", 'textbox "Title"', "Winter hours")
    do("fill", 'textbox "Summary"', "Shorter days from November")
    do("fill", 'textbox in "Body"', "The office closes at four")
    do("type", 'textbox in "Body"', "\n- Fuel until three\nShowers all day")
    do("select-text", 'textbox in "Body"', "four")
    do("press", "Control+b")
    do("click", '"More actions"')
    do("wait", "--text", "Saved")  # The first autosave begins later than `--quiet` waits for.
    do("wait", "--quiet")  # An autosave that ends after the publishing makes it a draft again.
    do("click", 'button "Publish"', "--look")


def streamlit(do, url):
    do("open", url, "--look")
    do("fill", 'slider "Nights"', 12)
    do("select", 'combobox "Berth"', "Old basin")
    do("fill", '"Boat name"', "Petrel")
    told = do("click", '"Get quote"').get("changes", [])
    told += do("wait", "--quiet").get("changes", [])
    return re.search(r"Quote\n\+ (\d+)", "\n".join(told))[1]
