"""The OpenAPI schema, and a page made from it. Swagger UI needs inline styles, which the site forbids."""

import json
from collections import defaultdict
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from editorial.api.gate import REQUESTS_A_MINUTE, Token
from editorial.api.v1 import ERRORS, api, problem

Schema = dict[str, Any]


@login_not_required
@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    """For a person who is signed in, or a client generator with a token."""
    if not (request.user.is_authenticated or Token()(request)):
        return problem(401, ERRORS[401])
    return JsonResponse(api.get_openapi_schema(), json_dumps_params={"indent": 2})


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    schema = api.get_openapi_schema()
    groups = defaultdict(list)
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            groups[operation["tags"][0]].append(_operation(method, path, operation))
    objects = [
        {
            "name": name,
            "description": shape.get("description", ""),
            "fields": _fields(shape),
            "type": _type(shape),
        }
        for name, shape in sorted(schema["components"]["schemas"].items())
    ]
    context = {
        "groups": sorted(groups.items()),
        "objects": objects,
        "errors": ERRORS,
        "limit": REQUESTS_A_MINUTE,
    }
    return render(request, "api/reference.html", context)


def _operation(method: str, path: str, operation: Schema) -> dict[str, Any]:
    sent = [parameter for parameter in operation["parameters"] if parameter["in"] == "query"]
    fields = [_field(each["name"], each["schema"], each["required"]) for each in sent]
    bodies = operation.get("requestBody", {}).get("content", {})
    if form := bodies.get("multipart/form-data"):
        fields += _fields(form["schema"])
    status, reply = next(iter(operation["responses"].items()))
    return {
        "id": operation["operationId"],
        "summary": operation["summary"],
        "description": operation["description"],
        "request": f"{method.upper()} {path}",
        "fields": fields,
        "body": _json_type(bodies),
        "status": status,
        "reply": _json_type(reply.get("content", {})),
    }


def _json_type(content: Schema) -> str:
    return _object_name(content["application/json"]["schema"]) if "application/json" in content else ""


def _fields(shape: Schema) -> list[dict[str, Any]]:
    required = shape.get("required", ())
    return [_field(name, each, name in required) for name, each in shape.get("properties", {}).items()]


def _field(name: str, shape: Schema, required: bool) -> dict[str, Any]:
    return {
        "name": name,
        "type": _type(shape),
        "object": _object_name(shape),
        "required": required,
        "default": json.dumps(shape["default"]) if shape.get("default") not in (None, "", []) else "",
        "description": shape.get("description", ""),
    }


def _type(shape: Schema) -> str:
    if "$ref" in shape:
        return _object_name(shape)
    if "anyOf" in shape:
        return " or ".join(map(_type, shape["anyOf"]))
    if "enum" in shape:
        return " | ".join(shape["enum"])
    if "items" in shape:
        return f"list of {_type(shape['items'])}"
    return "file" if shape.get("format") == "binary" else shape.get("format") or shape["type"]


def _object_name(shape: Schema) -> str:
    """The named object that a type is, or holds."""
    inner = shape.get("items") or next(iter(shape.get("anyOf", ())), None)
    return _object_name(inner) if inner else shape.get("$ref", "").rpartition("/")[2]
