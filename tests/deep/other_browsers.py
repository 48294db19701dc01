"""Firefox and WebKitGTK on the virtual display. Debian has no driver that serves both, so a page on the loopback
address holds the page under test in a frame of a phone's size, and runs the scripts that it is sent."""
import functools
import glob
import http.server
import json
import os
import queue
import signal
import subprocess
import threading

# iOS has neither of these extensions. Errors are kept for the test to ask for.
BEFORE_EACH_PAGE = b"""<script>
window.complaints = [];
addEventListener("error", (event) => complaints.push(event.message));
addEventListener("unhandledrejection", (event) => complaints.push(String(event.reason)));
console.error = console.warn = (...words) => complaints.push(words.join(" "));
const getExtension = WebGL2RenderingContext.prototype.getExtension;
WebGL2RenderingContext.prototype.getExtension = function (name) {
    return ["OES_texture_float_linear", "EXT_float_blend"].includes(name) ? null : getExtension.call(this, name);
};
</script>"""
DRIVER = b"""<!DOCTYPE html><body style="margin: 0">
<iframe style="border: 0; width: 390px; height: 844px"></iframe><script>
(async () => {
    const frame = document.querySelector("iframe");
    for (let answer = {}; ;) {
        const {script, page} = await (await fetch("/next", {method: "POST", body: JSON.stringify(answer)})).json();
        const opened = () => new Promise((done) => Object.assign(frame, {onload: () => done(null), src: page}));
        const ran = async () => frame.contentWindow.eval(`(async () => {${script}})()`);
        answer = await (page ? opened() : ran()).then((value) => ({value}), (error) => ({error: String(error)}));
    }
})();
</script>"""
FIREFOX_PREFERENCES = {
    "layout.css.devPixelsPerPx": "3", "ui.prefersReducedMotion": 1, "webgl.force-enabled": True,
    "browser.aboutwelcome.enabled": False, "termsofuse.bypassNotification": True,
    "datareporting.policy.dataSubmissionEnabled": False, "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
}


class Handler(http.server.SimpleHTTPRequestHandler):
    def reply(self, body, kind):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        if self.path == "/driver":
            return self.reply(DRIVER, "text/html")
        if not self.path.endswith(".html"):
            return super().do_GET()
        with open(self.translate_path(self.path), "rb") as file:
            doctype, _, rest = file.read().partition(b">")
        self.reply(doctype + b">" + BEFORE_EACH_PAGE + rest, "text/html; charset=utf-8")

    def do_POST(self):
        self.server.answers.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.reply(json.dumps(self.server.requests.get()).encode(), "application/json")

    def log_message(self, *_):
        pass


class OtherBrowser:
    """Shows the pages below `folder` at 390x844, with three pixels to a point, and asks for reduced motion."""

    def __init__(self, name, folder, desktop):
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
        self.server.requests, self.server.answers = queue.Queue(), queue.Queue()
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        home = folder / f"{name}-home"
        (home / "gtk-3.0").mkdir(parents=True)
        environment = {**os.environ, **desktop.environment, "HOME": str(home), "XDG_CONFIG_HOME": str(home)}
        if name == "firefox":
            (home / "user.js").write_text("".join(f"user_pref({json.dumps(key)}, {json.dumps(value)});\n"
                                                  for key, value in FIREFOX_PREFERENCES.items()))
            command = ["firefox-esr", "--no-remote", "--kiosk", "--profile", home]
        else:
            (home / "gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations=0\n")
            environment["GDK_SCALE"] = "3"
            command = [glob.glob("/usr/lib/*/webkit2gtk-4.*/MiniBrowser")[0], "--geometry=420x900"]
        command.append(f"http://127.0.0.1:{self.server.server_port}/driver")
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                        start_new_session=True)
        self.server.answers.get(timeout=180)

    def ask(self, request):
        self.server.requests.put(request)
        answer = self.server.answers.get(timeout=180)
        assert "error" not in answer, answer["error"]
        return answer.get("value")

    def open(self, page):
        self.ask({"page": page})

    def run(self, script):
        return self.ask({"script": script})

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.server.shutdown()
