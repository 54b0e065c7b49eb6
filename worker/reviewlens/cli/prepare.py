import click

from reviewlens.cli.options import options
from reviewlens.settings import ExplainSettings


@click.command("prepare")
@options(settings=ExplainSettings)
def command(settings: ExplainSettings) -> None:
    """Download and convert the models into the cache, after which they need no hub."""
    from reviewlens.explainer import Explainer

    explainer = Explainer(settings)
    explainer.warm_up()
    for language, pipeline in explainer.pipelines.items():
        model, ref = pipeline.model, pipeline.ref
        click.echo(f"{language}: {ref.name} ({ref.digest}), {model.precision}, on {model.provider}")
