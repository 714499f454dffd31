"""Other people's libraries against our server."""

import httplib2
import pytest
from googleapiclient import discovery
from googleapiclient.errors import HttpError
from jsonschema import validate
from openapi_spec_validator import validate as validate_description
from support import INSULT, KEY, ask, serving

REQUEST = {"comment": {"text": INSULT}, "requestedAttributes": {"TOXICITY": {}}}


def perspective_client(url, key):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=key,
        discoveryServiceUrl=f"{url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
        http=httplib2.Http(proxy_info=None),
    ).comments()


def test_googles_client_needs_only_the_new_address(linear_folder, model):
    with serving(linear_folder, BRONCA_KEY=KEY) as url:
        comments = perspective_client(url, KEY)
        toxicity = comments.analyze(body=REQUEST).execute()["attributeScores"]["TOXICITY"]
        assert toxicity["summaryScore"]["value"] == model.score([INSULT])["probability"][0]

        with pytest.raises(HttpError, match="does not support request languages: en") as refusal:
            comments.analyze(body={**REQUEST, "languages": ["en"]}).execute()
        assert refusal.value.error_details[0]["errorType"] == "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"

        with pytest.raises(HttpError, match="API key not valid"):
            perspective_client(url, "wrong").analyze(body=REQUEST).execute()


def test_the_description_is_valid_and_true_of_the_answers(task_folder):
    with serving(task_folder) as url:
        description = ask(url, "/openapi.json")
        validate_description(description)
        for schema, path, body in [
            ("Answer", "/v1/score", {"text": INSULT, "explain": True}),
            ("Answer", "/v1/score", {"texts": [INSULT]}),
            ("Error", "/v1/score", {"texts": 1}),
            ("AnalyzeCommentResponse", "/v1alpha1/comments:analyze", REQUEST),
            ("ScoredFile", "/v1/files/score?name=posts.json", [INSULT]),
            ("Model", "/v1/model", None),
        ]:
            if schema == "AnalyzeCommentResponse" and ask(url, "/v1/model")["threshold"] is None:
                schema = "Error"
            reference = {**description, "$ref": f"#/components/schemas/{schema}"}
            validate(ask(url, path, body), reference)
