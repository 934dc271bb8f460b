"""Capture.explore()."""

import html

from . import _program
from ._capture import Capture
from ._errors import Error
from ._figure import WIDTH_IN_NOTEBOOK
from ._program import tr


class Explorer:
    def __init__(self, capture: Capture) -> None:
        try:
            import ipywidgets as widgets
        except ImportError:
            raise Error(tr("explore() needs ipywidgets, which “pip install ipywidgets” brings")) from None
        if not capture.launches:
            raise Error(tr("the capture has no launch to explore"))
        self.capture = capture
        self.has_thread = False  # until one is chosen, each view shows the most interesting
        self.is_adjusting = False
        views = [name for name in _program.choices("render", "x", "--view", "") if name != "all"]
        launches = [(f"{i}: {launch.kernel}", i) for i, launch in enumerate(capture.launches)]
        narrow = {"layout": {"width": "220px"}}
        self.view = widgets.Dropdown(description=tr("view"), options=views, **narrow)
        self.launch = widgets.Dropdown(description=tr("launch"), options=launches, **narrow)
        self.block = widgets.Text(description=tr("block size"), continuous_update=False, **narrow)
        self.thread = widgets.IntSlider(description=tr("thread"), continuous_update=False)
        self.step = widgets.IntSlider(description=tr("step"), min=1, continuous_update=False)
        self.message = widgets.HTML()
        self.image = widgets.Image(layout={"max_width": f"{WIDTH_IN_NOTEBOOK}px"})
        if capture._with_block is None:
            self.block.disabled = True
            self.block.tooltip = tr("The code that made this launch chooses its block size")
        first = [self.view, self.block, *([self.launch] if len(launches) > 1 else [])]
        rows = [widgets.HBox(first), widgets.HBox([self.thread, self.step]), self.message, self.image]
        self.box = widgets.VBox(rows)
        self.update(None)
        for control in (self.view, self.launch, self.block, self.thread, self.step):
            control.observe(lambda change: self.update(change["owner"]), "value")

    def update(self, changed: object) -> None:
        if self.is_adjusting:
            return
        self.is_adjusting = True
        try:
            if changed is self.block and self.capture._with_block is not None:
                self.message.value = tr("Running…")
                self.capture = self.capture._with_block(self.block.value)
            self.has_thread |= changed is self.thread
            if changed is self.step:
                self.view.value = "step"
            self.draw()
            self.message.value = ""
        except Error as error:
            self.message.value = f"<b>{html.escape(str(error))}</b>"
        finally:
            self.is_adjusting = False

    def draw(self) -> None:
        launch = self.capture.launches[self.launch.value]
        self.block.value = "x".join(map(str, launch.block)).removesuffix("x1").removesuffix("x1")
        self.thread.max = launch.threads // launch.blocks - 1
        self.step.disabled = launch["values"] is None
        options: dict[str, object] = {"launch": self.launch.value}
        if not self.step.disabled:
            history = self.capture.history(self.thread.value, launch=self.launch.value)
            self.step.max = max((step.step for step in history.steps), default=1)
            if self.view.value == "step":
                options.update(show_step=self.step.value, show_block=launch["values"].blocks[0])
        if self.has_thread or "show_step" in options:
            options["show_thread"] = self.thread.value
        self.image.value = self.capture.figure(self.view.value, **options).image
