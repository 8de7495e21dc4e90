FROM python:3.11-slim

# PyPI's torch for Linux brings gigabytes of CUDA libraries. docs/deployment.md says what to put here instead.
ARG TORCH_INDEX=""
RUN pip install --no-cache-dir ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} torch==2.13.0

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.lock /source \
    && useradd --create-home proofdesk \
    && install -d -o proofdesk -m 700 /data

USER proofdesk
WORKDIR /data
ENV PROOFDESK_HOME=/data HF_HOME=/data/models PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["proofdesk"]
CMD ["serve", "--host", "0.0.0.0"]
